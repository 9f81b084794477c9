package io.coldvac.engine.custody;

import io.coldvac.engine.catalog.Cluster;
import java.util.List;

/**
 * A cluster as a {@link Custody} admitted it. It is out of date after a write, or a run of PostgreSQL.
 *
 * @param recovered whether a job that died had to be recovered first
 * @param warnings admission's
 */
public record Admitted(Cluster cluster, boolean recovered, List<String> warnings) {}
