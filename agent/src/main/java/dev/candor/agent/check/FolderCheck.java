package dev.candor.agent.check;

import dev.candor.agent.kernel.KernelFiles;
import dev.candor.agent.program.Program;
import dev.candor.agent.program.TimedProgram;
import dev.candor.model.text.Words;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Asks each shared folder for its free space, which its server must answer and no cache can. */
public final class FolderCheck implements Check {
  private static final Pattern SHARED =
      Pattern.compile("nfs4?|cifs|smb3|lustre|gpfs|ceph|beegfs|panfs|wekafs|afs|9p|virtiofs");
  private static final Pattern FUSE = Pattern.compile("fuse(\\..*)?");
  private static final Pattern ESCAPE = Pattern.compile("\\\\([0-7]{3})");

  private final Path mounts;
  private final List<String> named;
  private final Program stat;
  private final Duration limit;
  private final Map<String, TimedProgram> probes = new HashMap<>();

  /** One line of mountinfo. */
  private record Mount(String id, String parent, String folder, String type, String options) {
    static Mount parse(String line) {
      List<String> fields = List.of(line.split(" ", -1));
      String folder =
          ESCAPE
              .matcher(fields.get(4))
              .replaceAll(
                  code ->
                      Matcher.quoteReplacement(
                          Character.toString(Integer.parseInt(code.group(1), 8))));
      String type = fields.get(fields.indexOf("-") + 1);
      return new Mount(fields.get(0), fields.get(1), folder, type, fields.getLast());
    }

    /** Any user can mount a FUSE that hangs, and must not take the node from others by it. */
    boolean isShared() {
      return SHARED.matcher(type).matches()
          || (FUSE.matcher(type).matches()
              && List.of(options.split(",", -1)).containsAll(List.of("user_id=0", "allow_other")));
    }
  }

  /** The mounts are the agent's mountinfo. */
  public FolderCheck(CheckOptions options, Path mounts, Map<String, String> environment) {
    this.mounts = mounts;
    named = options.sharedFolders().stream().map(path -> path.toAbsolutePath().toString()).toList();
    stat =
        Program.find("stat", environment)
            .orElseGet(() -> Program.at(Path.of("/usr/bin/stat"), environment));
    limit = options.timeout();
  }

  @Override
  public boolean applies() {
    return !folders().isEmpty();
  }

  @Override
  public Optional<String> run() throws InterruptedException {
    List<String> folders = folders();
    probes.keySet().retainAll(folders);
    for (String folder : folders) {
      TimedProgram.Answer answer =
          probes
              .computeIfAbsent(folder, _ -> new TimedProgram(stat, limit))
              .run(Map.of(), "-f", folder);
      String subject = "its shared folder " + Words.printable(folder);
      if (answer.late()) {
        return Optional.of(subject + " " + answer.failure());
      }
      // One that was merely found may be closed to this account, or unmounted by now.
      if (answer.failure() != null && named.contains(folder)) {
        return Optional.of("the check of " + subject + " " + answer.failure());
      }
    }
    return Optional.empty();
  }

  private List<String> folders() {
    List<Mount> all = readMounts();
    // Asking an automounted folder would keep it from ever expiring.
    Set<String> automounters =
        all.stream()
            .filter(mount -> mount.type().equals("autofs"))
            .map(Mount::id)
            .collect(Collectors.toSet());
    Stream<String> found =
        all.stream()
            .filter(mount -> mount.isShared() && !automounters.contains(mount.parent()))
            .map(Mount::folder);
    return Stream.concat(named.stream(), found).distinct().toList();
  }

  private List<Mount> readMounts() {
    try {
      return Stream.of(KernelFiles.read(mounts.toString()).split("\n")).map(Mount::parse).toList();
    } catch (IOException noProc) {
      return List.of();
    }
  }
}
