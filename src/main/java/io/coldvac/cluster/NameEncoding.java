package io.coldvac.cluster;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** Turns a database's identifiers into text and back. Catalogs hold them in the database's own encoding. */
record NameEncoding(Charset charset) {
    static final NameEncoding UTF8 = new NameEncoding(StandardCharsets.UTF_8);

    private static final int MAX_NAME_BYTES = 63;

    /** Indexed by pg_database.encoding. SQL_ASCII declares nothing, and most clients then send UTF-8. */
    private static final List<String> CHARSETS = List.of(
            "UTF-8",
            "EUC-JP",
            "GB2312",
            "EUC-KR",
            "x-EUC-TW",
            "EUC-JP",
            "UTF-8",
            "ISO-8859-1",
            "ISO-8859-1",
            "ISO-8859-2",
            "ISO-8859-3",
            "ISO-8859-4",
            "ISO-8859-9",
            "ISO-8859-10",
            "ISO-8859-13",
            "ISO-8859-14",
            "ISO-8859-15",
            "ISO-8859-16",
            "windows-1256",
            "windows-1258",
            "IBM866",
            "x-windows-874",
            "KOI8-R",
            "windows-1251",
            "windows-1252",
            "ISO-8859-5",
            "ISO-8859-6",
            "ISO-8859-7",
            "ISO-8859-8",
            "windows-1250",
            "windows-1253",
            "windows-1254",
            "windows-1255",
            "windows-1257",
            "KOI8-U");

    static NameEncoding of(int encoding) {
        String name = encoding >= 0 && encoding < CHARSETS.size() ? CHARSETS.get(encoding) : "UTF-8";
        return new NameEncoding(Charset.isSupported(name) ? Charset.forName(name) : StandardCharsets.ISO_8859_1);
    }

    /** Bytes that are not valid in the encoding are read as Latin-1, so that different names stay different. */
    String decode(byte[] bytes) {
        if (isAscii(bytes)) {
            return new String(bytes, StandardCharsets.ISO_8859_1);
        }
        try {
            return charset.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        } catch (CharacterCodingException e) {
            return new String(bytes, StandardCharsets.ISO_8859_1);
        }
    }

    /** Cuts an identifier as the server's parser does: to 63 bytes, at a character boundary. */
    String truncate(String identifier) {
        int bytes = 0;
        int at = 0;
        while (at < identifier.length()) {
            int next = identifier.offsetByCodePoints(at, 1);
            bytes += identifier.substring(at, next).getBytes(charset).length;
            if (bytes > MAX_NAME_BYTES) {
                break;
            }
            at = next;
        }
        return identifier.substring(0, at);
    }

    private static boolean isAscii(byte[] bytes) {
        for (byte value : bytes) {
            if (value < 0) {
                return false;
            }
        }
        return true;
    }
}
