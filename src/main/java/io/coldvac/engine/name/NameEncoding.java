package io.coldvac.engine.name;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Turns a database's identifiers into text and back. Catalogs hold them in the database's own encoding. A character is
 * the one that the server would convert it to, or else its bytes are kept, each as {@link SqlName#RAW_BYTE} plus its
 * value. So different names stay different.
 */
public final class NameEncoding {
    private static final int MAX_NAME_BYTES = 63;
    private static final HexFormat HEX = HexFormat.of();

    /** The characters from A1 on, of the two encodings that Java lacks. */
    private static final String LATIN6 =
            "ĄĒĢĪĨĶ§ĻĐŠŦŽ\u00ADŪŊ°ąēģīĩķ·ļđšŧž―ūŋĀÁÂÃÄÅÆĮČÉĘËĖÍÎÏÐŅŌÓÔÕÖŨØŲÚÛÜÝÞßāáâãäåæįčéęëėíîïðņōóôõöũøųúûüýþĸ";

    private static final String LATIN8 =
            "Ḃḃ£ĊċḊ§Ẁ©ẂḋỲ\u00AD®ŸḞḟĠġṀṁ¶ṖẁṗẃṠỳẄẅṡÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏŴÑÒÓÔÕÖṪØÙÚÛÜÝŶßàáâãäåæçèéêëìíîïŵñòóôõöṫøùúûüýŷÿ";

    /** Where the server follows Microsoft's reading of the Japanese standards, and Java does not. */
    private static final Map<String, String> EUC_JP = Map.of(
            "a1bd", "\u2015", "a1c1", "\uFF5E", "a1c2", "\u2225", "a1dd", "\uFF0D", "a1f1", "\uFFE0", "a1f2", "\uFFE1",
            "a2cc", "\uFFE2", "8fa2c3", "\uFFE4");

    private static final int FIRST_SINGLE_BYTE = 8;

    /** By pg_database.encoding, from LATIN1 on. */
    private static final List<String> SINGLE_BYTE =
            List.of("""
            ISO-8859-1 ISO-8859-2 ISO-8859-3 ISO-8859-4 ISO-8859-9 ISO-8859-10 ISO-8859-13 ISO-8859-14 ISO-8859-15
            ISO-8859-16 windows-1256 windows-1258 IBM866 x-windows-874 KOI8-R windows-1251 windows-1252 ISO-8859-5
            ISO-8859-6 ISO-8859-7 ISO-8859-8 windows-1250 windows-1253 windows-1254 windows-1255 windows-1257
            KOI8-U""".replace('\n', ' ').split(" "));

    public static final NameEncoding UTF8 = new NameEncoding(UTF_8, Width.UTF8, Map.of(), "");

    /** How many bytes a character has, by its first. */
    private enum Width {
        ONE,
        EUC,
        EUC_TW,
        UTF8;

        int of(int first) {
            return first < 0x80
                    ? 1
                    : switch (this) {
                        case ONE -> 1;
                        case EUC -> first == 0x8F ? 3 : 2;
                        case EUC_TW -> first == 0x8E ? 4 : 2;
                        case UTF8 -> Integer.numberOfLeadingZeros(~first << 24);
                    };
        }
    }

    private final Charset charset;
    private final Width width;
    private final Map<String, String> characterOfCode;
    private final Map<String, String> codeOfCharacter = new HashMap<>();
    private final Pattern foreignCodes;

    /**
     * @param characterOfCode what overrules the charset, by the bytes in hexadecimal
     * @param foreignCodes matches the codes that the charset knows, and the server does not or reads otherwise
     */
    private NameEncoding(Charset charset, Width width, Map<String, String> characterOfCode, String foreignCodes) {
        this.charset = charset;
        this.width = width;
        this.characterOfCode = characterOfCode;
        this.foreignCodes = Pattern.compile(foreignCodes);
        characterOfCode.forEach((code, character) -> codeOfCharacter.put(character, code));
    }

    /** By pg_database.encoding. */
    public static NameEncoding of(int encoding) {
        return switch (encoding) {
            // SQL_ASCII declares nothing, and most clients then send UTF-8.
            case 0, 6 -> UTF8;
            case 1 -> new NameEncoding(Charset.forName("x-eucJP-Open"), Width.EUC, EUC_JP, "f[5-9a-e]..");
            case 2 -> new NameEncoding(Charset.forName("GB2312"), Width.EUC, Map.of(), "");
            case 3 -> new NameEncoding(Charset.forName("EUC-KR"), Width.EUC, Map.of(), "");
            case 4 -> new NameEncoding(Charset.forName("x-EUC-TW"), Width.EUC_TW, Map.of(), "8e(?!a2).*|a7(a8|af|b4)");
            // EUC_JIS_2004 has most of EUC_JP's two-byte codes, and none of its three-byte ones.
            case 5 ->
                new NameEncoding(
                        Charset.forName("EUC-JP"), Width.EUC, Map.of("a1b1", "\u203E", "a1ef", "\u00A5"), "8f.*");
            case 13 -> latin(LATIN6);
            case 15 -> latin(LATIN8);
            default -> {
                int index = encoding - FIRST_SINGLE_BYTE;
                // That leaves MULE_INTERNAL, which the server cannot convert to Unicode either.
                boolean known = index >= 0 && index < SINGLE_BYTE.size();
                yield new NameEncoding(
                        known ? Charset.forName(SINGLE_BYTE.get(index)) : US_ASCII, Width.ONE, Map.of(), "");
            }
        };
    }

    private static NameEncoding latin(String upperHalf) {
        Map<String, String> characters = new HashMap<>();
        for (int at = 0; at < upperHalf.length(); at++) {
            characters.put(Integer.toHexString(0xA1 + at), upperHalf.substring(at, at + 1));
        }
        return new NameEncoding(ISO_8859_1, Width.ONE, characters, "");
    }

    public String decode(byte[] bytes) {
        if (isAscii(bytes)) {
            return new String(bytes, ISO_8859_1);
        }
        StringBuilder text = new StringBuilder();
        int at = 0;
        while (at < bytes.length) {
            byte[] code = Arrays.copyOfRange(bytes, at, endOfCharacter(bytes, at));
            String hex = HEX.formatHex(code);
            String character = characterOfCode.getOrDefault(hex, new String(code, charset));
            // The way back fails for an invalid code, and for the second of two that stand for one character.
            if (!foreignCodes.matcher(hex).matches() && Arrays.equals(encode(character), code)) {
                text.append(character);
            } else {
                for (byte raw : code) {
                    text.append((char) (SqlName.RAW_BYTE + Byte.toUnsignedInt(raw)));
                }
            }
            at += code.length;
        }
        return text.toString();
    }

    /** No server encoding has an ASCII byte inside another character. */
    private int endOfCharacter(byte[] bytes, int start) {
        int limit = Math.min(bytes.length, start + width.of(Byte.toUnsignedInt(bytes[start])));
        int end = start + 1;
        while (end < limit && bytes[end] < 0) {
            end++;
        }
        return end;
    }

    /** The way back from {@link #decode}. */
    public byte[] encode(String text) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        text.codePoints().forEach(point -> {
            String character = Character.toString(point);
            String code = codeOfCharacter.get(character);
            if (SqlName.isRawByte(point)) {
                bytes.write(point - SqlName.RAW_BYTE);
            } else {
                bytes.writeBytes(code == null ? character.getBytes(charset) : HEX.parseHex(code));
            }
        });
        return bytes.toByteArray();
    }

    /** A typed identifier as the catalog would have it: cut to 63 bytes, at a character boundary. */
    public String stored(String identifier) {
        String text = identifier.codePoints().anyMatch(SqlName::isRawByte) ? decode(encode(identifier)) : identifier;
        int bytes = 0;
        int at = 0;
        while (at < text.length()) {
            int next = text.offsetByCodePoints(at, 1);
            bytes += encode(text.substring(at, next)).length;
            if (bytes > MAX_NAME_BYTES) {
                break;
            }
            at = next;
        }
        return text.substring(0, at);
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
