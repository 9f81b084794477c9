package io.coldvac.service.web.security;

import org.springframework.security.core.GrantedAuthority;

/** What a token allows. */
enum Permission implements GrantedAuthority {
    READ,
    OPERATE;

    @Override
    public String getAuthority() {
        return name();
    }
}
