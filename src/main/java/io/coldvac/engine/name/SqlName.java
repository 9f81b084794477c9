package io.coldvac.engine.name;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A table's name as SQL spells it: {@code t}, {@code public.t} or {@code "Odd Schema"."Tëst.T"}. What a line of
 * text cannot hold is escaped: a control character as in SQL, {@code U&"a\000Ab"}, and a byte that is no character as
 * {@code U&"a\xE9"}.
 *
 * @param database absent unless the name had three parts
 * @param schema absent if the name was not qualified
 */
public record SqlName(@Nullable String database, @Nullable String schema, String name) {
    /** Plus a byte from 80 on, it stands for that byte in an identifier. No text has such a lone surrogate. */
    static final int RAW_BYTE = 0xDC00;

    private static final String ESCAPED = "U&\"";
    private static final Pattern ESCAPE =
            Pattern.compile("\\\\(\\\\|\\p{XDigit}{4}|\\+(?:0\\p{XDigit}|10)\\p{XDigit}{4}|x\\p{XDigit}{2}|)");

    /** More than three identifiers of 63 bytes need, even if all their characters are escaped. */
    private static final int MAX_CHARACTERS = 1000;

    /** The keywords that {@code quote_ident} quotes: all but the unreserved ones. */
    private static final Set<String> KEYWORDS = Set.of("""
            all analyse analyze and any array as asc asymmetric authorization between bigint binary bit boolean both
            case cast char character check coalesce collate collation column concurrently constraint create cross
            current_catalog current_date current_role current_schema current_time current_timestamp current_user dec
            decimal default deferrable desc distinct do else end except exists extract false fetch float for foreign
            freeze from full grant greatest group grouping having ilike in initially inner inout int integer intersect
            interval into is isnull join json json_array json_arrayagg json_exists json_object json_objectagg
            json_query json_scalar json_serialize json_table json_value lateral leading least left like limit localtime
            localtimestamp merge_action national natural nchar none normalize not notnull null nullif numeric offset on
            only or order out outer overlaps overlay placing position precision primary real references returning right
            row select session_user setof similar smallint some substring symmetric system_user table tablesample then
            time timestamp to trailing treat trim true union unique user using values varchar variadic verbose when
            where window with xmlattributes xmlconcat xmlelement xmlexists xmlforest xmlnamespaces xmlparse xmlpi
            xmlroot xmlserialize xmltable""".replace('\n', ' ').split(" "));

    /** Reads a name as a cast to {@code regclass} does: unquoted parts fold to lower case. */
    public static SqlName parse(String text) {
        if (text.length() > MAX_CHARACTERS) {
            throw invalid(text.substring(0, 40) + "...", "it is longer than " + MAX_CHARACTERS + " characters");
        }
        List<String> parts = new ArrayList<>();
        int at = -1;
        do {
            StringBuilder part = new StringBuilder();
            at = skipSpace(text, at + 1);
            boolean escaped = text.regionMatches(true, at, ESCAPED, 0, ESCAPED.length());
            at += escaped ? ESCAPED.length() - 1 : 0;
            boolean quoted = at < text.length() && text.charAt(at) == '"';
            at = skipSpace(text, quoted ? readQuoted(text, at, part) : readPlain(text, at, part));
            if (part.isEmpty()) {
                throw invalid(text, "a part of it is empty");
            }
            parts.add(escaped ? unescape(text, part) : part.toString());
        } while (at < text.length() && text.charAt(at) == '.');
        if (at < text.length()) {
            throw invalid(text, "it goes on after its end, at character " + (at + 1));
        }
        int count = parts.size();
        if (count > 3) {
            throw invalid(text, "it has more than three parts");
        }
        return new SqlName(
                count > 2 ? parts.getFirst() : null, count > 1 ? parts.get(count - 2) : null, parts.getLast());
    }

    /** Schema and name, each quoted only if it has to be. */
    public static String qualify(String schema, String name) {
        return quote(schema) + "." + quote(name);
    }

    /** For a name that is given without quotes, as a database's is: itself, unless it needs escapes or seems to have them. */
    public static String shown(String name) {
        return name.startsWith(ESCAPED) || needsEscapes(name) ? escape(name) : name;
    }

    /** The way back from {@link #shown}. */
    public static String unshown(String shown) {
        return shown.startsWith(ESCAPED) ? parse(shown).name() : shown;
    }

    /** Quotes what {@link #shown} returned. */
    public static String quoteShown(String shown) {
        return shown.startsWith(ESCAPED) ? shown : quote(shown);
    }

    /** As SQL's {@code quote_ident}, but always one line of printable text. */
    public static String quote(String identifier) {
        if (needsEscapes(identifier)) {
            return escape(identifier);
        }
        boolean plain = !identifier.isEmpty() && !KEYWORDS.contains(identifier);
        for (int at = 0; plain && at < identifier.length(); at++) {
            char c = identifier.charAt(at);
            plain = (c >= 'a' && c <= 'z') || c == '_' || (at > 0 && c >= '0' && c <= '9');
        }
        return plain ? identifier : '"' + identifier.replace("\"", "\"\"") + '"';
    }

    @Override
    public String toString() {
        return (database == null ? "" : quote(database) + ".") + (schema == null ? quote(name) : qualify(schema, name));
    }

    static boolean isRawByte(int point) {
        return point >= RAW_BYTE + 0x80 && point <= RAW_BYTE + 0xFF;
    }

    private static boolean needsEscapes(String identifier) {
        for (int at = 0; at < identifier.length(); at++) {
            if (identifier.charAt(at) < ' ' || identifier.charAt(at) > '~') {
                return identifier.codePoints().anyMatch(SqlName::isUnprintable);
            }
        }
        return false;
    }

    private static boolean isUnprintable(int point) {
        return switch (Character.getType(point)) {
            case Character.CONTROL, Character.LINE_SEPARATOR, Character.PARAGRAPH_SEPARATOR, Character.SURROGATE ->
                true;
            default -> false;
        };
    }

    private static String escape(String identifier) {
        return ESCAPED + printable(identifier.replace("\\", "\\\\").replace("\"", "\"\"")) + '"';
    }

    private static String printable(String text) {
        StringBuilder printable = new StringBuilder();
        text.codePoints().forEach(point -> {
            if (isRawByte(point)) {
                printable.append("\\x%02X".formatted(point - RAW_BYTE));
            } else {
                printable.append(isUnprintable(point) ? "\\%04X".formatted(point) : Character.toString(point));
            }
        });
        return printable.toString();
    }

    private static String unescape(String text, CharSequence part) {
        return ESCAPE.matcher(part).replaceAll(match -> {
            String escape = match.group().substring(1);
            if (escape.isEmpty()) {
                throw invalid(text, "a backslash after U& must begin \\XXXX, \\+XXXXXX, \\xXX or \\\\");
            }
            int value = escape.equals("\\") ? '\\' : Integer.parseInt(escape.replace("x", ""), 16);
            boolean raw = escape.startsWith("x") && value >= 0x80;
            return Matcher.quoteReplacement(Character.toString(raw ? RAW_BYTE + value : value));
        });
    }

    private static int readQuoted(String text, int openingQuote, StringBuilder part) {
        int at = openingQuote + 1;
        while (true) {
            int quote = text.indexOf('"', at);
            if (quote < 0) {
                throw invalid(text, "a double quote is not closed");
            }
            part.append(text, at, quote);
            if (!text.startsWith("\"\"", quote)) {
                return quote + 1;
            }
            part.append('"');
            at = quote + 2;
        }
    }

    private static int readPlain(String text, int start, StringBuilder part) {
        int at = start;
        for (; at < text.length(); at++) {
            char c = text.charAt(at);
            if (c == '.' || c == '"' || Character.isWhitespace(c)) {
                break;
            }
            // The server folds ASCII letters only.
            part.append(c >= 'A' && c <= 'Z' ? Character.toLowerCase(c) : c);
        }
        return at;
    }

    private static int skipSpace(String text, int start) {
        int at = start;
        while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
            at++;
        }
        return at;
    }

    private static ColdvacException invalid(String text, String why) {
        return new ColdvacException(
                ErrorCode.INVALID_NAME,
                "'" + printable(text) + "' is not a table name: " + why
                        + ". Write it as in SQL, such as orders, sales.orders or" + " \"Odd Schema\".\"Odd Name\".");
    }
}
