package dev.candor.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.agent.program.Program;
import dev.candor.cli.Installation;
import dev.candor.cli.Result;
import dev.candor.testkit.Needs;
import dev.candor.testkit.Sandbox;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What needs a machine of its own: Docker's daemon, new accounts, or a second network. */
class SandboxTest {
  private static final Path DOCKER =
      Path.of(System.getProperty("user.home"), ".cache/candor-peers/docker/usr");

  private static final String HELPERS =
"""
set -e
await() { for _ in $(seq 900); do "$@" >/dev/null 2>&1 && return; sleep 0.1; done; tail ./*.log >&2; exit 1; }
mkdir -p image/bin; cp /bin/busybox image/bin; image/bin/busybox --install image/bin; tar -C image -cf image.tar .
""";

  @TempDir Path folder;

  private Result inSandbox(String script) throws Exception {
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
    String sandbox = Sandbox.install(folder).toString();
    Result result =
        Installation.run(
            folder, Map.of("DOCKER", DOCKER.toString()), "bash", sandbox, HELPERS + script);
    assertThat(result.code()).as(result.out() + result.err()).isZero();
    return result;
  }

  @Test
  void underDockerAChildHasItsGraceAndNothingOfTheAgentsLeaks() throws Exception {
    Needs.that(Files.exists(DOCKER), "Debian's docker.io and containerd, unpacked as .ci/run does");

    Result result =
        inSandbox(
"""
PATH=$DOCKER/bin:$DOCKER/sbin:$PATH
dockerd --iptables=false --ip-forward=false --bridge=none --storage-driver=vfs --oom-score-adjust=0 >docker.log 2>&1 &
await docker import image.tar busybox
mkdir ~/.docker
echo '{"proxies": {"default": {"httpProxy": "http://ann:hunter2@127.0.0.1:1"}}}' >~/.docker/config.json
docker run --rm --network=none busybox env | grep -c hunter2

cp /usr/bin/env /run/env
printf '#!/bin/sh\\necho "$@" >>/run/tmp/arguments; exec /run/env "$@"\\n' >spy; chmod +x spy
mount --bind spy /usr/bin/env; touch /run/tmp/arguments
DOCKER_PASSWORD=hunter2 CANDOR_CONTAINER_RUNTIME=docker candor up >up.log 2>&1 &
await grep ready up.log

candor run --image busybox -- env >variables
            grep -c hunter2 variables || true
echo 'trap "sleep 1; echo saved >>trained; exit" TERM; echo began >trained; while :; do sleep 0.1; done' >train.sh
job=$(candor submit --image busybox --grace 1h -- sh -c 'sh train.sh && echo done')
await test -s trained
candor cancel "$job" >&2; candor wait "$job" >&2 || true
cat trained
grep -c hunter2 /run/tmp/arguments || true
await sh -c '[ -z "$(docker ps -aq)" ]'
""");

    // The first figure shows that Docker by itself does pass the password on.
    assertThat(result.out().lines()).containsExactly("2", "0", "began", "saved", "0");
  }

  @ParameterizedTest
  @CsvSource({"crun, for the lab", "runc, lacks the further groups 4242"})
  void underRootlessPodmanAFurtherGroupWorksOrTheLaunchSaysWhyNot(String runtime, String said)
      throws Exception {
    Needs.that(
        Stream.of("podman", runtime)
            .allMatch(name -> Program.find(name, Map.of("PATH", "/usr/bin:/usr/sbin")).isPresent()),
        "Debian's podman and " + runtime);

    Result result =
        inSandbox(
"""
[ ! -d /sys/fs/cgroup/unified ] || umount /sys/fs/cgroup/unified # crun takes only one version.
groupadd -g 4242 lab; useradd -G lab -d /run/ann -m -K SUB_UID_COUNT=0 -K SUB_GID_COUNT=0 ann
printf '[engine]\\nruntime="%s"\\nevents_logger="none"\\nlock_type="file"\\n[containers]\\ndefault_ulimits=[]\\n' >/etc/containers/containers.conf
echo for the lab >data; chgrp lab data; chmod 640 data
ann() { HOME=/run/ann XDG_RUNTIME_DIR=/run/ann STORAGE_DRIVER=vfs setpriv --reuid ann --regid ann --init-groups "$@"; }
ann podman import image.tar localhost/busybox >&2
ann candor run --local --image localhost/busybox -- cat data 2>&1 || true
"""
                .formatted(runtime));

    assertThat(result.out()).contains(said);
  }

  @Test
  void aGangsFirstMemberOnTheServersMachineHasAnAddressThatOthersReach() throws Exception {
    Result result =
        inSandbox(
"""
ip netns add far; ip link add near type veth peer name far netns far
ip address add 192.0.2.1/24 dev near; ip link set near up
ip -n far address add 192.0.2.2/24 dev far; ip -n far link set far up
candor up --listen 0.0.0.0:7420 --insecure --label place=near >up.log 2>&1 &
await grep ready up.log
CANDOR_TOKEN=$(candor token create --user far --role agent) nsenter --net=/run/netns/far \\
  candor agent --server http://192.0.2.1:7420 --data far --name far --label place=far >far.log 2>&1 &
await grep 'is connected' far.log
echo '{gang: true, command: "echo $RANK $MASTER_ADDR >>seen",
  groups: {a: {node_selector: {place: near}}, b: {node_selector: {place: far}}}}' | candor run - >&2
sort seen
""");

    assertThat(result.out().lines()).containsExactly("0 192.0.2.1", "1 192.0.2.1");
  }
}
