/** What the live jobs take of the heap, and the limits on that. */
@NullMarked
package dev.candor.server.backlog;

import org.jspecify.annotations.NullMarked;
