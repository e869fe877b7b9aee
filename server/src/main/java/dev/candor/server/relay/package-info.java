/** Passes a WebSocket on to another server. */
@NullMarked
package dev.candor.server.relay;

import org.jspecify.annotations.NullMarked;
