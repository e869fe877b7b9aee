/** The routes of a cluster's API. */
@NullMarked
package dev.candor.server.routes;

import org.jspecify.annotations.NullMarked;
