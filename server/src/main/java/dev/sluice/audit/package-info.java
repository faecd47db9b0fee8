/** The audit trail: who logged in and ran what, in files that outlast the process. */
package dev.sluice.audit;
