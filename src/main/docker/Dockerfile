# From the project's root, after "./mvnw package":
#   docker build -f src/main/docker/Dockerfile -t coldvac:0.1.0 target
# With --build-arg VARIANT=postgresql, it has PostgreSQL's programs too.
ARG VARIANT=plain
ARG POSTGRESQL_IMAGE=postgres:18

FROM eclipse-temurin:25-jre AS plain

# Java joins the server's image, not the other way round, so that extensions and collations are the cluster's own.
FROM ${POSTGRESQL_IMAGE} AS postgresql
USER root
RUN --mount=from=plain,source=/opt/java,target=/mnt \
  cp -a /mnt /opt/java && ln -s /opt/java/openjdk/bin/java /usr/local/bin/java
STOPSIGNAL SIGTERM

FROM ${VARIANT}

# 999 is the postgres user of the official PostgreSQL image. Any other UID works, given a home that it can write.
RUN install -d -o 999 -g 999 -m 0750 /var/lib/coldvac
COPY coldvac /opt/coldvac
# An AOT cache fits only the Java that trained it.
RUN /opt/coldvac/lib/train && ln -s /opt/coldvac/bin/coldvac /usr/local/bin
USER 999:999

# Off loopback the service demands a token: pass COLDVAC_ACCESS_OPERATE_TOKEN.
ENV SERVER_ADDRESS=0.0.0.0
ENV COLDVAC_HOME=/var/lib/coldvac
VOLUME /var/lib/coldvac
EXPOSE 8080

# The dead-TID store may take a third of the Java heap. Page buffers and the JVM itself need the rest of the limit.
ENV JAVA_OPTS="-XX:MaxRAMPercentage=60 -XX:+ExitOnOutOfMemoryError"
ENTRYPOINT ["/opt/coldvac/bin/coldvac"]
