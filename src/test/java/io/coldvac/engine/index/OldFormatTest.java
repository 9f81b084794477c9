package io.coldvac.engine.index;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.format.Page;
import io.coldvac.engine.format.Tid;
import io.coldvac.engine.vacuum.request.VacuumOptions;
import io.coldvac.engine.vacuum.result.VacuumResult;
import io.coldvac.testing.Engine;
import io.coldvac.testing.Postgres;
import io.coldvac.testing.TestCluster;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Pages in the formats that pg_upgrade carries over. No supported server writes them, so they are patched into new
 * indexes; the server's own scans show that the patches are right.
 */
class OldFormatTest {
    private static final int BTREE_VERSION = 28;
    private static final int BTREE_FIELDS_OF_VERSION_3 = 48;

    private static final int GIN_COUNT = Page.BYTES - 4;
    private static final int GIN_FLAGS = Page.BYTES - 2;
    private static final int GIN_ENTRY_LEAF = 0x02;
    private static final int GIN_DATA_LEAF = 0x03;
    private static final int GIN_COMPRESSED = 0x80;
    private static final int GIN_DATA_START = 32;

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void vacuumsBtreeOfVersion(int version) throws IOException {
        Specimen specimen = Specimen.BTREE_PLAIN;
        try (TestCluster server = TestCluster.create(Postgres.newest()).start()) {
            server.sql(Specimen.SETUP + specimen.create() + specimen.deleteSome());
            new StoredIndex(server.stop(), specimen.index()).patch((block, page) -> {
                if (block == 0) {
                    page.putI32(BTREE_VERSION, version);
                    page.bytes().asSlice(BTREE_FIELDS_OF_VERSION_3, 24).fill((byte) 0);
                    page.setLower(version == 2 ? BTREE_FIELDS_OF_VERSION_3 : page.lower());
                }
            });
            Engine.vacuum(server, VacuumOptions.builder().build(), "postgres", specimen.table());

            StoredIndex.Contents after = new StoredIndex(server, specimen.index()).read();
            assertThat(after.figure("version")).isEqualTo(3);
            assertThat(after.figure("deleted_pages")).isPositive();
            assertThat(server.start().sql("select count(*) from btree_plain"))
                    .isEqualTo(String.valueOf(after.tids().length));
            server.sql("select bt_index_parent_check('btree_plain_i', true)");

            rewriteInPlace(server, specimen);
            assertThat(new StoredIndex(server, specimen.index()).read().figure("version"))
                    .isEqualTo(3);
            server.start()
                    .sql(specimen.insert(1, specimen.rows()) + "select bt_index_parent_check('btree_plain_i', true)");
        }
    }

    @Test
    void vacuumsUncompressedGinLists() throws IOException {
        Specimen specimen = Specimen.GIN_TREES;
        try (TestCluster server = TestCluster.create(Postgres.newest()).start()) {
            // What is left of each page must fit it uncompressed, and of most entries just one TID.
            server.sql(
                    Specimen.SETUP + specimen.create() + "delete from gin_trees where id % 7 > 0; vacuum gin_trees;");
            StoredIndex index = new StoredIndex(server.stop(), specimen.index());
            long[] tids = index.read().tids();
            index.patch((_, page) -> uncompress(page));
            assertThat(Arrays.mismatch(index.read().tids(), tids)).isEqualTo(-1);
            ServerChecks.assertSound(server.start(), specimen);
            try (TestCluster copy = server.stop().copy().start()) {
                rewriteInPlace(copy, specimen);
                ServerChecks.assertSound(copy.start(), specimen);
            }

            server.start().sql(specimen.deleteSome());
            VacuumResult result =
                    Engine.vacuum(server.stop(), VacuumOptions.builder().build(), "postgres", specimen.table());
            assertThat(result.relations().getFirst().indexes().getFirst().pagesNewlyDeleted())
                    .isPositive();
            ServerChecks.assertSound(server.start(), specimen);
            server.sql(specimen.insert(1, specimen.rows() / 2));
            ServerChecks.assertSound(server, specimen);
        }
    }

    /** Stops the server, and rewrites the index for rows that stay where they are. */
    private static void rewriteInPlace(TestCluster server, Specimen specimen) throws IOException {
        long[] live = ServerChecks.liveTids(server, specimen.table());
        StoredIndex index = new StoredIndex(server.stop(), specimen.index());
        index.rewrite(ServerChecks.mapOf(live, live), index);
    }

    private static void uncompress(Page page) {
        if (page.u16(GIN_FLAGS) == (GIN_DATA_LEAF | GIN_COMPRESSED)) {
            List<Long> tids = decodeLists(page);
            for (int i = 0; i < tids.size(); i++) {
                page.putTid(GIN_DATA_START + 6 * i, tids.get(i));
            }
            page.putU16(GIN_COUNT, tids.size());
            page.putU16(GIN_FLAGS, GIN_DATA_LEAF);
            page.setLower(Page.HEADER_BYTES);
        } else if (page.u16(GIN_FLAGS) == GIN_ENTRY_LEAF) {
            // A compressed list of one TID begins with that TID, so only the flag has to go.
            for (int offset = 1; offset <= page.maxOffset(); offset++) {
                int start = page.item(offset, 8);
                if (page.u16(start + 4) == 1) {
                    page.putBlockId(start, page.blockId(start) & Integer.MAX_VALUE);
                }
            }
        }
    }

    private static List<Long> decodeLists(Page page) {
        List<Long> tids = new ArrayList<>();
        for (int at = GIN_DATA_START; at < page.lower(); at += at & 1) {
            tids.add(page.tid(at));
            long value = (long) page.blockId(at) << 11 | page.u16(at + 4);
            int end = at + 8 + page.u16(at + 6);
            int shift = 0;
            for (at += 8; at < end; at++) {
                value += (long) (page.u8(at) & 0x7F) << shift;
                shift = page.u8(at) < 0x80 ? 0 : shift + 7;
                if (shift == 0) {
                    tids.add(Tid.of((int) (value >> 11), (int) value & 0x7FF));
                }
            }
        }
        return tids;
    }
}
