/** Starting, stopping and reaping Linux processes. Nothing here knows of attempts. */
@NullMarked
package dev.candor.agent.process;

import org.jspecify.annotations.NullMarked;
