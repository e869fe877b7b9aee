/** What the cluster gave to queues and users, and what they waited for. */
@NullMarked
package dev.candor.cli.usage;

import org.jspecify.annotations.NullMarked;
