/** The HTTP API from Java. Start at {@link CandorClient}. */
@NullMarked
package dev.candor.client;

import org.jspecify.annotations.NullMarked;
