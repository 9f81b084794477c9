package io.coldvac.engine.admission;

import io.coldvac.engine.error.ColdvacException;
import io.coldvac.engine.error.ErrorCode;

/** Why a directory is no cleanly stopped primary, and what it is instead. */
record Refusal(ClusterState state, ColdvacException reason) {
    Refusal(ClusterState state, ErrorCode code, String message) {
        this(state, new ColdvacException(code, message));
    }
}
