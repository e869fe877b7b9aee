package dev.candor.agent.disk;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.agent.process.Account;
import dev.candor.model.attempt.AttemptId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TemporaryFoldersTest {
  private final Account me = Account.current();

  @Test
  void eachAttemptFindsAnEmptyPrivateFolderAndNoneIsLeft(@TempDir Path parent) throws IOException {
    Account plain = new Account("ann", 1, 1, "/", "/bin/sh");
    try (TemporaryFolders folders = TemporaryFolders.of(parent.toString(), "secret", plain)) {
      for (int task = 0; task < 9; task++) {
        AttemptId id = new AttemptId(1 + task / 6, task, 1, 1);
        Path folder = folders.create(id, me, true);
        assertThat(folder).hasParent(parent).isEmptyDirectory();
        assertThat(Files.getPosixFilePermissions(folder))
            .isEqualTo(PosixFilePermissions.fromString("rwx------"));
        if (task == 2) {
          Files.writeString(folder.resolve("left"), "");
        } else if (task == 4) {
          Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwxrwx"));
        }
        folders.delete(id);
        assertThat(folder).doesNotExist();
      }
    }
    assertThat(parent).isEmptyDirectory();
  }
}
