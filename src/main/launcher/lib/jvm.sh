# Sourced with $lib set. Sets $java and the flags for it, and in the usual case starts no process.

# The JVM's warnings must stay out of a result on standard output. A cache that does not fit is not worth one.
common_flags='-Xlog:disable -Xlog:all=warning,aot*=off,cds*=off:stderr -XX:+UnlockDiagnosticVMOptions'
# Machine code in a cache would tie it to the processor that built it.
common_flags="$common_flags -XX:-AOTAdapterCaching"

# With less inlining the optimising compiler needs a third of the time, which it takes from a job's workers.
optimising_flags='-XX:FreqInlineSize=100 -XX:InlineSmallCode=1000'

service_flags="$common_flags $optimising_flags"

# A cache that is mapped where it was made needs no pointer rewritten.
command_flags="$common_flags -XX:-UsePerfData -XX:ArchiveRelocationMode=0"
# Loops are compiled early, even while the compiler has a queue: the interpreter costs more than the compiler does.
command_flags="$command_flags -XX:Tier3BackEdgeThreshold=8000 -XX:Tier3LoadFeedback=1000"
# The quick compiler alone, unless the cluster has this many bytes. The command then starts over with
# $large_flags added: see CompilerChoice. Only the optimising compiler has use for the cache's profiles.
large_flags="-XX:TieredStopAtLevel=4 -XX:+AOTReplayTraining $optimising_flags"
if [ -e /proc/self/cmdline ]; then
  command_flags="$command_flags -XX:TieredStopAtLevel=1 -XX:-AOTReplayTraining -Dlauncher.large=$((2 << 30))"
fi
# Pages are outside the heap, so a collector's own threads would only take cores from the workers. What survives
# one collection is mostly catalogs and results, which last as long as the job, so it is copied only once.
case "$JAVA_OPTS $JDK_JAVA_OPTIONS $JAVA_TOOL_OPTIONS $_JAVA_OPTIONS" in
  *-XX:+Use*GC*) ;; # The JVM refuses a second collector.
  *) command_flags="$command_flags -XX:+UseSerialGC -XX:MaxTenuringThreshold=0" ;;
esac

# The JVM takes the encoding of file names from the locale. Any but a legacy one becomes one that every system has.
case ${LC_ALL:-${LC_CTYPE:-${LANG:-C}}} in
  C | POSIX | *[Uu][Tt][Ff]*8*) export LC_ALL=C.UTF-8 ;;
esac

# Sets $java from the first of these directories that holds Java 25 or later.
choose_java() {
  for java_home; do
    [ -n "$java_home" ] && [ -x "$java_home/bin/java" ] && [ -r "$java_home/release" ] || continue
    while read -r release_line; do
      case $release_line in
        JAVA_VERSION=\"2[5-9]* | JAVA_VERSION=\"[3-9][0-9]*)
          java=$java_home/bin/java
          return 0
          ;;
      esac
    done <"$java_home/release"
  done
  return 1
}

choose_java_on_path() {
  java=$(command -v java) && java=$(readlink -f -- "$java") && choose_java "${java%/bin/java}"
}

# The cache fits only the Java that trained it.
trained_with=
if [ -r "$lib/command.java-home" ]; then IFS= read -r trained_with <"$lib/command.java-home"; fi

choose_java "$lib/../runtime" "$JAVA_HOME" "$trained_with" || choose_java_on_path ||
  choose_java /usr/lib/jvm/* /opt/java/* /Library/Java/JavaVirtualMachines/*/Contents/Home \
    "$HOME"/.sdkman/candidates/java/* || {
  echo "coldvac: Java 25 or later is needed, and none was found. Install it, or set JAVA_HOME to it." >&2
  exit 1
}

# Flags are split into words, but are no file name patterns.
set -f
