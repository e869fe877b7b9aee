package dev.candor.agent;

import dev.candor.agent.process.Account;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.job.OnDisconnect;
import dev.candor.model.job.Submitter;
import dev.candor.model.protocol.Launch;
import dev.candor.model.resource.Resources;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;

/** A launch under construction. */
final class Task {
  private static final AtomicLong JOBS = new AtomicLong();

  final AttemptId id = new AttemptId(JOBS.incrementAndGet(), 0, 1, 5);
  private final List<String> command;
  private final SortedMap<String, String> env = new TreeMap<>();
  private String user = Account.current().name();
  private boolean admin = true;
  private String folder;
  private String workdir;
  private List<Integer> devices = List.of();
  private Resources resources = Resources.NONE;
  private OnDisconnect onDisconnect = OnDisconnect.KEEP;
  private Long timeLimitMillis;
  private long graceMillis = 600_000;

  private Task(List<String> command) {
    this.command = command;
  }

  static Task of(String... command) {
    return new Task(List.of(command));
  }

  static Task shell(String script) {
    return of("sh", "-c", script);
  }

  Task env(String name, String value) {
    env.put(name, value);
    return this;
  }

  /** From someone who is no admin. */
  Task by(String name) {
    user = name;
    admin = false;
    return this;
  }

  Task from(Object path) {
    folder = path.toString();
    return this;
  }

  Task workdir(Object path) {
    workdir = path.toString();
    return this;
  }

  Task devices(Integer... indexes) {
    devices = List.of(indexes);
    return this;
  }

  Task timeLimit(long millis) {
    timeLimitMillis = millis;
    return this;
  }

  Task grace(long millis) {
    graceMillis = millis;
    return this;
  }

  Task asking(String request) {
    resources = Resources.parse(request);
    return this;
  }

  Task stoppingOnDisconnect() {
    onDisconnect = OnDisconnect.STOP;
    return this;
  }

  String output;

  Task output(String file) {
    output = file;
    return this;
  }

  Launch launch() {
    return new Launch(
        id,
        new Submitter(user, admin, folder),
        command,
        env,
        workdir,
        resources,
        devices,
        timeLimitMillis,
        graceMillis,
        null,
        onDisconnect,
        false,
        output,
        null);
  }
}
