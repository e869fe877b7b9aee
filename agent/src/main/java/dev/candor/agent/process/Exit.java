package dev.candor.agent.process;

import dev.candor.agent.kernel.Libc;
import org.jspecify.annotations.Nullable;

/** How a process ended: with an exit code or by a signal, never both. */
public record Exit(@Nullable Integer code, @Nullable Integer signal, double cpuSeconds) {
  /** "SIGKILL". */
  public static String signalName(int signal) {
    return Libc.SIGABBREV_NP.text(signal).map(name -> "SIG" + name).orElse("signal " + signal);
  }
}
