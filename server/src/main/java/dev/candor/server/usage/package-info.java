/** What queues and users had in a period, and what would shorten their waits. */
@NullMarked
package dev.candor.server.usage;

import org.jspecify.annotations.NullMarked;
