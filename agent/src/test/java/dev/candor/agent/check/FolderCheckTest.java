package dev.candor.agent.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.agent.program.StandIns;
import dev.candor.testkit.Needs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class FolderCheckTest extends StandIns {
  private FolderCheck check(Path mounts, Path... named) {
    Duration limit = Duration.ofSeconds(1);
    var options = new CheckOptions(null, limit, limit, List.of(named), null, null, limit);
    return new FolderCheck(options, mounts, environment);
  }

  @Test
  void asksNetworkMountsButNotAUsersOwnOrAnAutomountedOne() throws Exception {
    install("stat", "echo \"$2\" >> " + folder.resolve("asked") + "; exit 1");
    Path mounts =
        Files.writeString(
            folder.resolve("mountinfo"),
            """
            1 0 8:1 / / rw - ext4 /dev/sda1 rw
            2 1 0:2 / /big\\040data rw shared:1 - nfs4 head:/data rw,hard
            3 1 0:3 / /tmp/mine rw - fuse.sshfs ann@x: rw,user_id=1000,group_id=0,allow_other
            4 1 0:4 / /bricks rw - fuse.glusterfs head:/b rw,user_id=0,group_id=0,allow_other
            5 1 0:5 / /home rw - autofs auto.home rw
            6 5 0:6 / /home/ann rw - nfs head:/ann rw
            """);

    assertThat(check(mounts).run()).isEmpty();
    assertThat(folder.resolve("asked")).hasContent("/big data\n/bricks");
  }

  @Test
  void aNamedFolderMustBeThere() throws Exception {
    Path mounts = Files.writeString(folder.resolve("mountinfo"), "1 0 8:1 / / rw - ext4 x rw\n");
    assertThat(check(mounts).applies()).isFalse();
    FolderCheck check = check(mounts, folder.resolve("data"));

    assertThat(check.run()).get().asString().contains(folder.resolve("data") + " failed: ");
    Files.createDirectory(folder.resolve("data"));
    assertThat(check.run()).isEmpty();
  }

  /** A FUSE whose server never answers, in a namespace that nothing else sees. */
  @Test
  void aFolderThatHangsIsAFault() throws Exception {
    Path dead = Files.createDirectory(folder.resolve("dead"));
    String script =
        "exec 3<>/dev/fuse && mount -i -t fuse -o fd=3,rootmode=40000,user_id=0,group_id=0 none \"$0\" && echo && read _";
    Process holder =
        new ProcessBuilder("unshare", "--mount", "sh", "-c", script, dead.toString()).start();
    try {
      Needs.that(holder.getInputStream().read() >= 0, "the right to mount a FUSE");
      Path inside = Path.of("/proc/" + holder.pid() + "/root" + dead);

      assertThat(check(folder.resolve("none"), inside).run())
          .contains("its shared folder " + inside + " gave no answer within 1s");
    } finally {
      holder.destroyForcibly();
    }
  }
}
