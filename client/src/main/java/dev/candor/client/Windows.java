package dev.candor.client;

import dev.candor.model.api.DryRunView;
import dev.candor.model.window.WindowRequest;
import dev.candor.model.window.WindowView;

/** Nodes that are set aside for a period. Only admins may add and remove. */
public final class Windows {
  private final Transport transport;

  Windows(Transport transport) {
    this.transport = transport;
  }

  /** Those that are open or to come, the earliest first. */
  public Listing<WindowView> list() {
    return new Listing<>(transport, Transport.WINDOWS, WindowView.class);
  }

  public Reply<WindowView> add(WindowRequest request) {
    return transport.send("POST", Transport.WINDOWS, request.json(), WindowView.class);
  }

  /** What {@link #add} would stop, and whose start would move. */
  public Reply<DryRunView> dryRunAdd(WindowRequest request) {
    return transport.send(
        "POST", Transport.WINDOWS.with("dry_run", true), request.json(), DryRunView.class);
  }

  /** Gives its nodes back at once. */
  public Reply<WindowView> remove(String id) {
    return transport.send("DELETE", Route.of("/v1/windows/{}", id), null, WindowView.class);
  }
}
