// Package placeholder parses texts with ${state.KEY}, ${item.VARIABLE}, ${env.NAME} and ${call.FIELD}, and fills them in as
// plain text, as a URL or as JSON. In a URL and in JSON, no value can change the structure around it.
package placeholder
