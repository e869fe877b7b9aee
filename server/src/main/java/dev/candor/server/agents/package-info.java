/** The agents' WebSocket connections. */
@NullMarked
package dev.candor.server.agents;

import org.jspecify.annotations.NullMarked;
