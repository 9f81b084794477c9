#!/usr/bin/env bash
# Runs the pinned Maven on JDK 25, and installs either if it is missing.
set -euo pipefail

readonly MAVEN_VERSION=3.9.16
readonly MAVEN_SHA256=80ffca22aed9e8b9713a232f3394fd81d7f20322df75efdb2b047dbd3e3a23bb
readonly FETCH_GOAL=org.apache.maven.plugins:maven-dependency-plugin:3.11.0:copy

cd "$(dirname "$0")"
jdk=$(scripts/install-tool jdk)
export JAVA_HOME=${jdk%/bin}
cache=${XDG_CACHE_HOME:-$HOME/.cache}/coldvac
maven=$cache/apache-maven-$MAVEN_VERSION

# Any Maven can fetch the pinned one by its coordinates, through the user's own mirror and proxy settings.
fetch_maven() (
  any_maven=$(scripts/install-tool maven)
  mkdir -p "$cache"
  work=$(mktemp -d "$cache/fetch.XXXXXX")
  trap 'rm -rf "$work"' EXIT
  cd "$work"
  echo "Fetching Maven $MAVEN_VERSION" >&2
  "$any_maven/mvn" -B -q "$FETCH_GOAL" -DoutputDirectory=. \
    "-Dartifact=org.apache.maven:apache-maven:$MAVEN_VERSION:tar.gz:bin" >&2
  archive=apache-maven-$MAVEN_VERSION-bin.tar.gz
  digest=$(sha256sum "$archive" 2>/dev/null || shasum -a 256 "$archive")
  if [ "${digest%% *}" != "$MAVEN_SHA256" ]; then
    echo "$archive has the wrong SHA-256. Delete it from ~/.m2/repository and check your Maven mirror." >&2
    exit 1
  fi
  tar -xzf "$archive"
  [ -d "$maven" ] || mv "apache-maven-$MAVEN_VERSION" "$maven"
)

[ -x "$maven/bin/mvn" ] || fetch_maven
exec "$maven/bin/mvn" "$@"
