package io.coldvac.engine.vacuum;

import io.coldvac.engine.catalog.Cluster;
import io.coldvac.engine.page.PageStore;
import io.coldvac.engine.vacuum.request.VacuumOptions;
import io.coldvac.engine.vacuum.request.VacuumRequest;

/** What all tables of one job share. */
record JobScope(VacuumRequest request, Cluster cluster, PageStore store, JobControl control) {
    VacuumOptions options() {
        return request.options();
    }
}
