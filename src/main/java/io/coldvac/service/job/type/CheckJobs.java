package io.coldvac.service.job.type;

import io.coldvac.engine.check.CheckProgress;
import io.coldvac.engine.check.CheckRequest;
import io.coldvac.engine.inspect.InspectReport;
import io.coldvac.engine.inspect.InspectResult;
import io.coldvac.engine.inspect.Inspector;
import io.coldvac.engine.io.Storage;
import io.coldvac.engine.verify.CheckReport;
import io.coldvac.engine.verify.Verifier;
import io.coldvac.engine.verify.VerifyResult;
import io.coldvac.engine.work.Step;
import io.coldvac.engine.work.WorkControl;
import io.coldvac.service.job.JobContext;
import io.coldvac.service.job.JobOutcome;
import io.coldvac.service.job.JobProgress;
import io.coldvac.service.job.JobType;
import java.util.List;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The two types that only read. */
@Configuration(proxyBeanMethods = false)
class CheckJobs {

    @Bean
    JobType verifyJob(Storage storage) {
        return new CheckJob("verify", VerifyResult.class, (request, control, progress) -> {
            VerifyResult result = new Verifier(storage).run(request, control, progress);
            return new JobOutcome(
                    result,
                    CheckReport.render(result),
                    result.warnings(),
                    result.toFailure().stream().toList(),
                    false);
        });
    }

    @Bean
    JobType inspectJob(Storage storage) {
        return new CheckJob("inspect", InspectSummary.class, (request, control, progress) -> {
            InspectResult result = new Inspector(storage).run(request, control, progress);
            return new JobOutcome(
                    InspectSummary.of(result),
                    InspectReport.render(result),
                    result.warnings(),
                    result.failures(),
                    false);
        });
    }

    private interface Check {
        JobOutcome run(CheckRequest request, WorkControl control, CheckProgress progress);
    }

    private record CheckJob(String name, Class<? extends Record> resultType, Check check) implements JobType {
        @Override
        public JobOutcome run(JobContext context) {
            CheckProgress progress = new CheckProgress();
            context.showProgress(() -> new JobProgress(
                    progress.percent(),
                    progress.etaSeconds(),
                    progress.tablesTotal(),
                    progress.tablesDone(),
                    context.control().step().map(Step::label).orElse(null),
                    List.of()));
            CheckRequest request = new CheckRequest(
                    context.image().location(),
                    context.database(),
                    context.tables(),
                    context.options().vacuum().scan(),
                    context.options().vacuum().ignoreInconsistency());
            return check.run(request, context.control(), progress);
        }
    }
}
