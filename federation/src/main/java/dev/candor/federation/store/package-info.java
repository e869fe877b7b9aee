/** What a federation keeps in PostgreSQL: members, homes, policies and tokens. */
@NullMarked
package dev.candor.federation.store;

import org.jspecify.annotations.NullMarked;
