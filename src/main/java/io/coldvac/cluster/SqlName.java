package io.coldvac.cluster;

import io.coldvac.error.ColdvacException;
import io.coldvac.error.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A table's name as SQL spells it: {@code t}, {@code public.t} or {@code "Odd Schema"."Tëst.T"}.
 *
 * @param database absent unless the name had three parts
 * @param schema absent if the name was not qualified
 */
public record SqlName(@Nullable String database, @Nullable String schema, String name) {
    /** Far more than three identifiers of 63 bytes need, even if all their characters are doubled quotes. */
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
            boolean quoted = at < text.length() && text.charAt(at) == '"';
            at = skipSpace(text, quoted ? readQuoted(text, at, part) : readPlain(text, at, part));
            if (part.isEmpty()) {
                throw invalid(text, "a part of it is empty");
            }
            parts.add(part.toString());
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

    /** As SQL's {@code quote_ident}. */
    public static String quote(String identifier) {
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
                "'" + text + "' is not a table name: " + why + ". Write it as in SQL, such as orders, sales.orders or"
                        + " \"Odd Schema\".\"Odd Name\".");
    }
}
