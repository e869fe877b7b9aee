/** Runs a task's image through Podman or Docker. */
@NullMarked
package dev.candor.agent.container;

import org.jspecify.annotations.NullMarked;
