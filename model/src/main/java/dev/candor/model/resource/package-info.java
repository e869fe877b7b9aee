/** Amounts of cpu, memory, gpu and any other countable name. */
@NullMarked
package dev.candor.model.resource;

import org.jspecify.annotations.NullMarked;
