# coldvac's own settings have their defaults in the *Properties records. This file adjusts the libraries.
server:
  # An image holds every row of a database, so listening anywhere else is the operator's explicit choice.
  address: 127.0.0.1
  tomcat:
    # A client that is still sending a refused upload would see a broken connection in place of the reply.
    max-swallow-size: 1GB
    # A slow client holds a thread, so there can be one for every connection. Not virtual ones: those are not
    # preempted, and two downloads that compress would starve the probes.
    max-connections: 8192
    threads:
      max: ${server.tomcat.max-connections}

spring:
  application:
    name: coldvac
  main:
    banner-mode: "off"
  autoconfigure:
    exclude:
      # The scheduler is wired in job.queue, which has to order its start and stop around the running jobs.
      - com.github.kagkarlsson.scheduler.boot.autoconfigure.DbSchedulerAutoConfiguration
      - com.github.kagkarlsson.scheduler.boot.autoconfigure.DbSchedulerMetricsAutoConfiguration
      - com.github.kagkarlsson.scheduler.boot.autoconfigure.DbSchedulerActuatorAutoConfiguration
      # Request bodies are checked as they are read (web.body); starting a validator only costs time.
      - org.springframework.boot.validation.autoconfigure.ValidationAutoConfiguration
      # Errors are problem documents (web.ProblemHandler), so there is no error page.
      - org.springframework.boot.webmvc.autoconfigure.error.ErrorMvcAutoConfiguration
      - org.springframework.boot.security.autoconfigure.UserDetailsServiceAutoConfiguration
  datasource:
    hikari:
      # Milliseconds. While the job store is away, a request gets its 503 soon.
      connection-timeout: 3000
      validation-timeout: 1000
  flyway:
    # The store may be a database that holds other tables too.
    table: coldvac_schema_history
    baseline-on-migrate: true
    baseline-version: 0
  # No route takes a form. Both of these would consume a body before its controller sees it.
  servlet:
    multipart:
      enabled: false
  mvc:
    formcontent:
      filter:
        enabled: false
    servlet:
      load-on-startup: 1

management:
  endpoints:
    web:
      exposure:
        include: health, info, prometheus, vacuumprogress
  endpoint:
    health:
      probes:
        enabled: true
      group:
        readiness:
          include: readinessState, home
  health:
    # It looks at the working directory, and logs a line for every probe. "home" takes its place.
    diskspace:
      enabled: false

springdoc:
  api-docs:
    enabled: true
  swagger-ui:
    enabled: true
    try-it-out-enabled: true
    disable-swagger-default-url: true
  writer-with-order-by-keys: true
  default-produces-media-type: application/json

logging:
  level:
    com.zaxxer.hikari: warn
    org.apache.catalina: warn
    org.flywaydb: error
    com.github.kagkarlsson: warn
    # It warns of columns without a time zone in H2. Ours have one.
    "[com.github.kagkarlsson.scheduler.jdbc.AutodetectJdbcCustomization.utc_warning]": error
