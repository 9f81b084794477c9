package io.coldvac.engine.work;

/**
 * What a job has read and written. In a dry run the byte counts say what would have been written.
 *
 * @param bytesWritten to the relation files themselves
 * @param readWaitMillis time that workers waited for pages, summed over workers
 * @param writeWaitMillis time that workers spent writing or waiting for a free buffer
 * @param delayMillis time that workers slept in the throttle
 */
public record IoSummary(
        long reads,
        long bytesRead,
        long writes,
        long bytesWritten,
        long journalBytes,
        long walBytes,
        long syncs,
        double readWaitMillis,
        double writeWaitMillis,
        double delayMillis) {}
