/** The HTTP API. */
@NullMarked
package dev.candor.server.http;

import org.jspecify.annotations.NullMarked;
