/** The JSON of the HTTP API. Ids are opaque strings, and times are RFC 3339. */
@NullMarked
package dev.candor.model.api;

import org.jspecify.annotations.NullMarked;
