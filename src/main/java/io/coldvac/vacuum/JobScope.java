package io.coldvac.vacuum;

import io.coldvac.cluster.CatalogUpdate;
import io.coldvac.cluster.Cluster;
import io.coldvac.storage.PageStore;

/** What all tables of one job share. */
record JobScope(VacuumRequest request, Cluster cluster, PageStore store, JobControl control, CatalogUpdate catalogs) {
    VacuumOptions options() {
        return request.options();
    }
}
