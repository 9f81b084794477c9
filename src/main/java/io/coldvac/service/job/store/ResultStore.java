package io.coldvac.service.job.store;

import static java.util.Objects.requireNonNull;

import io.coldvac.service.job.Job;
import io.coldvac.service.job.JobOutcome;
import io.coldvac.service.job.StoredJson;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.sql.Types;
import java.util.Optional;
import net.jpountz.lz4.LZ4Factory;
import net.jpountz.lz4.LZ4FrameInputStream;
import net.jpountz.lz4.LZ4FrameOutputStream;
import net.jpountz.xxhash.XXHash32;
import net.jpountz.xxhash.XXHashFactory;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Results and reports, which run to megabytes for a large database. An attempt saves its own under its lease before it
 * ends the job, and only those of the lease that did end the job are ever read.
 */
@Component
public final class ResultStore {
    // LZ4, because saving is on the job's clock. In plain Java, so that a job's end needs no native library.
    private static final LZ4Factory LZ4 = LZ4Factory.safeInstance();
    private static final XXHash32 HASH = XXHashFactory.safeInstance().hash32();

    private final JdbcClient jdbc;

    ResultStore(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    private interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    /** Safe to repeat, for a caller that lost its connection and cannot know whether the first try arrived. */
    public boolean save(Job job, String lease, JobOutcome outcome) {
        byte[] result = pack(out -> StoredJson.write(out, outcome.result()));
        String text = outcome.report();
        byte[] report = text == null ? null : pack(out -> out.write(text.getBytes(StandardCharsets.UTF_8)));
        try {
            // The select finds nothing once the lease has moved, or the job is gone.
            return jdbc.sql("""
                            insert into coldvac_job_result (job_id, lease, result, report)
                            select id, lease, ?, ? from coldvac_job where id = ? and lease = ?""")
                            .param(1, result)
                            .param(2, report, Types.BINARY)
                            .param(3, job.id())
                            .param(4, lease)
                            .update()
                    == 1;
        } catch (DuplicateKeyException alreadySaved) {
            return true;
        }
    }

    public Optional<String> result(Job job) {
        return read("result", job);
    }

    public Optional<String> report(Job job) {
        return read("report", job);
    }

    private Optional<String> read(String column, Job job) {
        String lease = job.status().lease();
        if (lease == null || !job.state().hasEnded()) {
            return Optional.empty();
        }
        return jdbc.sql("select " + column + " from coldvac_job_result where job_id = ? and lease = ? and " + column
                        + " is not null")
                .params(job.id(), lease)
                .query((row, number) -> unpack(requireNonNull(row.getBytes(1))))
                .optional();
    }

    private static byte[] pack(Content content) {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new LZ4FrameOutputStream(
                packed,
                LZ4FrameOutputStream.BLOCKSIZE.SIZE_64KB,
                -1,
                LZ4.fastCompressor(),
                HASH,
                LZ4FrameOutputStream.FLG.Bits.BLOCK_INDEPENDENCE)) {
            content.writeTo(out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return packed.toByteArray();
    }

    private static String unpack(byte[] packed) {
        try (InputStream in = new LZ4FrameInputStream(new ByteArrayInputStream(packed), LZ4.safeDecompressor(), HASH)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
