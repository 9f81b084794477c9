package io.coldvac.service.web.job;

/** The requests that Swagger UI offers. Each works as it stands, on the bundled sample. */
final class JobExamples {
    static final String VACUUM = """
            {"image": "sample", "database": "shop", "tables": ["orders"]}""";
    static final String DRY_RUN = """
            {"image": "sample", "database": "shop", "options": {"dryRun": true}}""";
    static final String FREEZE = """
            {"image": "sample", "options": {"freeze": true}, "priority": 10, "deadline": "30min"}""";
    static final String THROTTLED = """
            {"image": "sample", "database": "shop", "tables": ["orders"],
             "options": {"disablePageSkipping": true, "maxBytesPerSecond": "256kB"}}""";
    static final String VERIFY = """
            {"type": "verify", "image": "sample", "database": "shop"}""";
    static final String INSPECT = """
            {"type": "inspect", "image": "sample", "database": "shop", "tables": ["orders"]}""";
    static final String RETUNE = """
            {"options": {"maxBytesPerSecond": "50MB", "parallel": 1}}""";

    private JobExamples() {}
}
