/** What attempts wrote: copied from their nodes into the store, and read from either. */
@NullMarked
package dev.candor.server.output;

import org.jspecify.annotations.NullMarked;
