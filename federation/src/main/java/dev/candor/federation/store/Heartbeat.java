package dev.candor.federation.store;

import dev.candor.model.api.LoadView;
import java.net.URI;

/** What a cluster says of itself. */
public record Heartbeat(String name, String identity, URI address, LoadView load) {}
