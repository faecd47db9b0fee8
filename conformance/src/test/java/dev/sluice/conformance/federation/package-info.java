/** Real databases behind a gateway: large reads, small pools, cancelling, and sources that stop. */
package dev.sluice.conformance.federation;
