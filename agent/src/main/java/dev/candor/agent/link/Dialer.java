package dev.candor.agent.link;

import dev.candor.agent.loop.EventLoop;
import java.net.URI;
import java.util.List;

/** Opens connections to the servers of one cluster. */
public interface Dialer {
  List<URI> addresses();

  /** Returns at once. With {@code leaderOnly}, a standby is asked not to relay. */
  Wire dial(URI address, boolean leaderOnly, EventLoop loop, Wire.Listener listener);

  /** Runs the step on the loop if nothing listens at the address, as its own machine says. */
  void ifRefused(URI address, EventLoop loop, Runnable step);
}
