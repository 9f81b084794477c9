package io.coldvac.service.image;

/** Lets advice give commands that can be pasted as they are. */
public interface ServiceAddress {
    /** The URL of an image, as the caller who is being answered reaches it. */
    String of(String image);
}
