#!/usr/bin/env bash
# The sandbox's hadoop, hdfs and yarn commands: the name it is run by says which.
set -euo pipefail

tool=${0##*/}
sandbox=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)

commands() {
  case $tool in
    hadoop) echo 'classpath fs jar version' ;;
    hdfs) echo 'classpath dfs dfsadmin ec fsck getconf groups storagepolicies version' ;;
    yarn) echo 'application applicationattempt classpath cluster container jar logs node queue rmadmin version' ;;
  esac
}

usage() {
  printf 'Usage: %s COMMAND [ARGUMENT...]\nCommands in the sandbox: %s\n' "$tool" "$(commands)"
}

classpath="${HADOOP_CONF_DIR:-$sandbox/conf}:$sandbox/jars/*${HADOOP_CLASSPATH:+:$HADOOP_CLASSPATH}"
subcommand=${1:-}
[[ $# -eq 0 ]] || shift

case $tool:$subcommand in
  *:classpath) printf '%s\n' "$classpath" && exit ;;
  *:-h | *:-help | *:--help) usage && exit ;;
  *:version) main=util.VersionInfo ;;
  hadoop:jar | yarn:jar) main=util.RunJar ;;
  hadoop:fs | hdfs:dfs) main=fs.FsShell ;;
  hdfs:dfsadmin) main=hdfs.tools.DFSAdmin ;;
  hdfs:ec) main=hdfs.tools.ECAdmin ;;
  hdfs:fsck) main=hdfs.tools.DFSck ;;
  hdfs:getconf) main=hdfs.tools.GetConf ;;
  hdfs:groups) main=hdfs.tools.GetGroups ;;
  hdfs:storagepolicies) main=hdfs.tools.StoragePolicyAdmin ;;
  yarn:app | yarn:application | yarn:applicationattempt | yarn:container)
    main=yarn.client.cli.ApplicationCLI
    set -- "$subcommand" "$@"
    ;;
  yarn:cluster) main=yarn.client.cli.ClusterCLI ;;
  yarn:logs) main=yarn.client.cli.LogsCLI ;;
  yarn:node) main=yarn.client.cli.NodeCLI ;;
  yarn:queue) main=yarn.client.cli.QueueCLI ;;
  yarn:rmadmin) main=yarn.client.cli.RMAdminCLI ;;
  *) usage >&2 && exit 2 ;;
esac

options="${HADOOP_OPTS:-} ${HADOOP_CLIENT_OPTS:-}"
# The JVM refuses to start with two collectors named.
[[ $options == *-XX:+Use*GC* ]] || options="-XX:+UseSerialGC $options"
[[ $subcommand == jar ]] || options="-XX:TieredStopAtLevel=1 $options"
read -r -d '' -a words <<<"$options" || true

exec "$sandbox/java/bin/java" "${words[@]}" -cp "$classpath" "org.apache.hadoop.$main" "$@"
