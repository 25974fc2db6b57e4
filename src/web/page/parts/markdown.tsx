// Markdown from tasks and agents. It is built as elements from the lexer's tokens, so no HTML in it is ever parsed.
import type { MarkedToken, Token, Tokens } from 'marked'
import type { ComponentChild, ComponentChildren, VNode } from 'preact'
import { useLayoutEffect, useState } from 'preact/hooks'
import { Output } from './output.tsx'

const LEXER_TIMEOUT_MS = 30_000
/** Quotes or lists that are nested thousands deep would overflow the stack. */
const MAX_DEPTH = 30

/** Shows plain text until the worker returns the tokens, and keeps it if the worker fails or times out. */
export function Markdown({ text }: { text: string }): VNode {
  const [made, setMade] = useState<{ text: string; content: ComponentChild[] }>()
  useLayoutEffect(() => {
    const worker = new Worker('/lexer.js')
    const end = (): void => worker.terminate()
    worker.onmessage = ({ data }: MessageEvent<Token[]>) => {
      setMade({ text, content: render(data, 0) })
      end()
    }
    worker.onerror = (error) => error.preventDefault()
    worker.postMessage(text)
    setTimeout(end, LEXER_TIMEOUT_MS)
    return end
  }, [text])
  return made?.text === text ? <div class="prose">{made.content}</div> : <p class="verbatim pending">{text}</p>
}

/** Renders a line of CLI text, with the parts in backticks as code. */
export function TextWithCode({ text }: { text: string }): VNode {
  return <>{text.split(/`([^`]+)`/).map((piece, index) => (index % 2 ? <code>{piece}</code> : piece))}</>
}

export function Paragraph({ text, ...attributes }: { text: string; class?: string; role?: 'alert' }): VNode {
  return (
    <p {...attributes}>
      <TextWithCode text={text} />
    </p>
  )
}

function render(tokens: Token[] = [], depth: number): ComponentChild[] {
  return tokens.map((token) => (depth < MAX_DEPTH ? renderOne(token as MarkedToken, depth + 1) : token.raw))
}

function renderOne(token: MarkedToken, depth: number): ComponentChild {
  const inner = (): ComponentChild[] => render('tokens' in token ? token.tokens : [], depth)
  switch (token.type) {
    case 'heading':
      // Use one level for all headings, since their author did not know the surrounding page.
      return <h3>{inner()}</h3>
    case 'paragraph':
      return <p>{inner()}</p>
    case 'blockquote':
      return <blockquote>{inner()}</blockquote>
    case 'strong':
      return <strong>{inner()}</strong>
    case 'em':
      return <em>{inner()}</em>
    case 'del':
      return <del>{inner()}</del>
    case 'codespan':
      return <code>{token.text}</code>
    case 'code':
      return <Output text={token.text} />
    case 'list': {
      const items = token.items.map((item) => renderItem(item, depth))
      return token.ordered ? <ol start={Number(token.start)}>{items}</ol> : <ul>{items}</ul>
    }
    case 'table':
      return renderTable(token, depth)
    case 'link':
      return <ExternalLink href={token.href}>{inner()}</ExternalLink>
    case 'image':
      return `[image: ${[token.text, token.href].filter(Boolean).join(', ')}]`
    case 'text':
      return token.tokens ? inner() : token.text
    case 'escape':
      return token.text
    case 'br':
      return <br />
    case 'hr':
      return <hr />
    case 'space':
      return null
    default:
      return 'block' in token && token.block ? <p class="verbatim">{token.raw.trimEnd()}</p> : token.raw
  }
}

/** Only http(s) URLs become links. Anything else is shown as text. */
export function ExternalLink({ href, children }: { href: string; children: ComponentChildren }): VNode {
  if (!/^https?:\/\//i.test(href))
    return (
      <span>
        {children} ({href})
      </span>
    )
  return (
    <a href={href} title={href} target="_blank" rel="noreferrer">
      {children}
    </a>
  )
}

function renderItem({ task, checked, tokens }: Tokens.ListItem, depth: number): VNode {
  return (
    <li class={task ? 'row' : undefined}>
      {task && <span class="tick" data-met={checked} role="img" aria-label={checked ? 'Met' : 'Not met'} />}
      {render(tokens, depth)}
    </li>
  )
}

function renderTable({ header, rows }: Tokens.Table, depth: number): VNode {
  return (
    <table>
      <thead>
        <tr>{header.map(({ text, tokens }) => (text ? <th>{render(tokens, depth)}</th> : <td />))}</tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr>
            {row.map(({ tokens }) => (
              <td>{render(tokens, depth)}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  )
}
