/** Reports on what tasks, queues and users have had, and what would shorten their waits. */
@NullMarked
package dev.candor.server.usage;

import org.jspecify.annotations.NullMarked;
