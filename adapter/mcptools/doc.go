// Package mcptools connects goapher and the Model Context Protocol, through its official Go SDK.
//
// [Connect] lists the tools of one or more servers, over stdio, streamable HTTP or SSE. [Client.Action] makes a step of
// a tool, and [Client.Tools] returns them all for an agent of package langchain. Either way a tool's hints choose its
// QoS, and its annotations say which tool undoes it. A [Pool] gives domain files their "mcp" actions.
//
// In the other direction, [NewServer] offers a domain's plan, explain and run as tools.
package mcptools
