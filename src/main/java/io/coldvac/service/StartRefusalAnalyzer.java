package io.coldvac.service;

import io.coldvac.engine.error.ColdvacException;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** Shows an operating error that kept the service from starting as its message, in place of a stack trace. */
final class StartRefusalAnalyzer extends AbstractFailureAnalyzer<ColdvacException> {

    @Override
    protected FailureAnalysis analyze(Throwable rootFailure, ColdvacException cause) {
        return new FailureAnalysis(cause.getMessage(), null, cause);
    }
}
