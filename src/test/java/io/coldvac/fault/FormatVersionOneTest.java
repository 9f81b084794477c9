package io.coldvac.fault;

import static org.assertj.core.api.Assertions.assertThat;

import io.coldvac.engine.custody.Recovery;
import io.coldvac.engine.format.ControlFile;
import io.coldvac.engine.format.Page;
import io.coldvac.engine.kernel.PageChecksum;
import io.coldvac.testing.Postgres;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

/**
 * A work directory of format version 1, built byte by byte from docs/formats.md. A user may upgrade between a crash and
 * its recovery, so this must go on passing as it is.
 */
class FormatVersionOneTest {
    private static final int KEPT_BLOCKS = 5;
    private static final long NEW_WORD = 0x0123456789ABCDEFL;

    private final Specimen specimen = Specimen.of(Postgres.newest());
    private final SimulatedStorage storage = specimen.storage();
    private final String file = specimen.file("churned");

    @Test
    void isRecovered() throws IOException {
        byte[] control = storage.bytes(ControlFile.PATH);
        SimulatedStorage expected = storage.copy();
        Page changed = Page.allocate();
        expected.editPage(file, 1, page -> {
            page.copyWithin(8000, 4000, 32);
            page.putI64(1024 + 16, NEW_WORD);
            changed.copyFrom(page);
        });
        expected.editPage(file, 2, page -> page.bytes().fill((byte) 0));
        storage.createDirectory(SimulatedStorage.DATA_DIRECTORY.resolve("coldvac_work"));
        storage.put("coldvac_work/fence", fence(control));
        storage.put("coldvac_work/journal-1", journal(changed));
        storage.put(
                "postmaster.pid",
                "coldvac is working here; if it died, run: coldvac recover\n".getBytes(StandardCharsets.US_ASCII));
        storage.put(
                ControlFile.PATH,
                Arrays.copyOf(ControlFile.parse(control).withState(99).toSector(), control.length));

        assertThat(Recovery.recover(storage, SimulatedStorage.LOCATION)).isTrue();

        assertThat(storage.bytes(file)).isEqualTo(Arrays.copyOf(expected.bytes(file), KEPT_BLOCKS * Page.BYTES));
        assertThat(storage.bytes(ControlFile.PATH)).isEqualTo(control);
        assertThat(storage.list(SimulatedStorage.DATA_DIRECTORY)).doesNotContain("coldvac_work", "postmaster.pid");
    }

    private static byte[] fence(byte[] control) {
        byte[] fence = new byte[540];
        Seals.view(fence)
                .put("coldvac\n".getBytes(StandardCharsets.US_ASCII))
                .putInt(1)
                .putInt(0)
                .putLong(42)
                .put(control, 0, 512);
        return Seals.prefix(fence, 536);
    }

    private byte[] journal(Page changed) {
        long generation = 1;
        byte[] journal = new byte[1024];
        ByteBuffer bytes = Seals.view(journal)
                .put("CLDVJRNL".getBytes(StandardCharsets.US_ASCII))
                .putInt(1)
                .putLong(generation);
        byte[] checked = new byte[40];
        Seals.view(checked).putLong(generation).putLong(0).put(journal, 0, 20);
        bytes.put(Seals.prefix(checked, 36), 36, 4).position(512);

        startRecord(bytes, 26 + 32 + 12, 1, 0);
        bytes.putInt(1).putInt(PageChecksum.hash(changed)).putShort((short) 1).putShort((short) (1 << 2));
        bytes.putInt(8000 / 8 | (4000 / 8) << 10 | (32 / 8) << 20)
                .putLong(1 << 2)
                .putLong(NEW_WORD);
        bytes.putInt(2)
                .putInt(PageChecksum.hash(Page.allocate()))
                .putShort((short) 0xFFFF)
                .putShort((short) 0);
        startRecord(bytes, 26, 2, KEPT_BLOCKS);
        return Seals.journal(journal);
    }

    private void startRecord(ByteBuffer bytes, int length, int kind, int newBlocks) {
        Path path = Path.of(file);
        bytes.putInt(length).putInt(0).put((byte) kind).put((byte) 0).putInt(1663);
        bytes.putInt(Integer.parseInt(path.getName(1).toString()))
                .putInt(Integer.parseInt(path.getName(2).toString()))
                .putInt(newBlocks);
    }
}
