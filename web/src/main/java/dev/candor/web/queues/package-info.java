/** The tree of queues, and how users stand. */
@NullMarked
package dev.candor.web.queues;

import org.jspecify.annotations.NullMarked;
