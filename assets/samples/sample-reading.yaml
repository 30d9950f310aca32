# A reading task after He and Takaku, "Keyword extraction method using users' mouse behavior", section 4.
# The four abstracts were written for this sample. The studies that they describe are invented.
title: Reading two abstracts
consent: |-
  This study is about how people read academic papers on a screen. You will read two short abstracts and list the words that you found important. It takes about ten minutes.

  While you read, we record how your pointer moves, what you select, where you click and scroll, and the size of your window. We do not record keystrokes or your IP address, and nothing is recorded until you agree.

  Taking part is voluntary. You can stop at any time, and withdraw to have your data erased.
steps:
- type: questions
  title: Before you read
  questions:
  - id: habit
    text: When you read on a screen, do you follow the text with the pointer?
    type: choice
    options: [Usually, Occasionally, Never, Not sure]
  - id: device
    text: What are you moving the pointer with?
    type: choice
    options: [Mouse, Touchpad, Something else]
- type: task
  count: 2
  choose: true
  time_limit_s: 300
  text: |-
    As a class assignment, you need to read the abstract of “{title}”. When you finish, you will write down ten or more words that you think are important.

    Read as you normally would. Press Finish when you are done.
  questions:
  - id: understood
    text: Did you understand the abstract?
    type: choice
    options: ['Yes', Partly, 'No']
  - id: keywords
    text: Write down ten or more words from the abstract that you found important.
    type: text
    minimum: 10
stimuli:
- type: text
  name: text-mining
  title: Mining Repair Logs for Early Signs of Equipment Failure
  is_html: true
  part: '#abstract'
  body: |-
    <h2>Abstract</h2>
    <p id="abstract">Repair logs record what technicians saw long before a machine breaks down, yet their
    misspellings and private abbreviations defeat ordinary text mining. We describe a pipeline that normalises
    the vocabulary of repair logs, groups similar complaints by topic modelling, and raises an alarm when a
    topic grows faster than its seasonal trend. Spelling variants are merged with character embeddings, so no
    hand-built dictionary is needed. We applied the pipeline to nine years of logs from a regional tram
    network. Complaints about vibration and overheating preceded most gearbox failures by several weeks,
    whereas sensor readings gave only a few days of warning. False alarms clustered around staff changes, when
    new technicians brought their own vocabulary. Interviews with maintenance planners suggest that an alarm is
    trusted only when it quotes the original log entries. Text mining can therefore complement sensors in
    predictive maintenance, provided that its evidence stays readable.</p>
    <h2>1. Introduction</h2>
    <p>Only the abstract is part of this task. Its findings are invented.</p>
- type: text
  name: information-seeking
  title: How New Parents Search for Health Advice at Night
  is_html: true
  part: '#abstract'
  body: |-
    <h2>Abstract</h2>
    <p id="abstract">New parents often search for health advice at night, when clinics are closed and anxiety is
    high. Little is known about how fatigue changes their information seeking. We combined search diaries with
    follow-up interviews to trace how forty parents of infants chose queries, judged credibility and decided
    when to stop. Night-time queries were shorter and named symptoms rather than conditions. Parents turned to
    online forums for reassurance, but to hospital websites for dosage and other facts that they meant to act
    on. Credibility was judged mainly by agreement between sources, and seldom by the author's expertise.
    Conflicting advice prolonged a search session and increased anxiety, while a clear checklist of warning
    signs usually ended it. We propose a model of reassurance seeking in which the goal is permission to stop
    worrying, and we derive design guidelines for health websites that are read on a phone, with one hand, in
    the dark.</p>
    <h2>1. Introduction</h2>
    <p>Only the abstract is part of this task. Its findings are invented.</p>
- type: text
  name: recommendation
  title: Serendipity in Book Recommendation for Public Libraries
  is_html: true
  part: '#abstract'
  body: |-
    <h2>Abstract</h2>
    <p id="abstract">Recommender systems that learn from borrowing histories tend to promote bestsellers, which
    lengthens waiting lists while most of a library's collection stays on the shelf. We present a book
    recommendation method that balances accuracy against serendipity and availability. Collaborative filtering
    first finds books that similar readers enjoyed. A re-ranking step then favours neglected titles that share
    a theme with those books but differ in genre, period or country. To protect privacy, borrowing histories
    are stored only as anonymous pairs of titles. In a six-month field experiment at twelve branch libraries,
    the method doubled the circulation of long-tail books and shortened waiting lists, with no loss of reader
    satisfaction. A one-sentence explanation made readers far more willing to try an unfamiliar author.
    Librarians valued being able to veto suggestions. We conclude that popularity bias is a cost that public
    libraries need not accept, and that diversity can be measured as carefully as accuracy.</p>
    <h2>1. Introduction</h2>
    <p>Only the abstract is part of this task. Its findings are invented.</p>
- type: text
  name: retrieval
  title: Query Expansion for Searching Historical Newspapers
  is_html: true
  part: '#abstract'
  body: |-
    <h2>Abstract</h2>
    <p id="abstract">Digital archives of historical newspapers are hard to search, because optical character
    recognition garbles old typefaces and because spelling and place names have changed. A modern query
    therefore misses many relevant articles. We propose a query expansion method that learns recognition
    errors from reprinted articles, which appear in several newspapers with different mistakes. A gazetteer
    adds former place names, and each added term is weighted by the decade in which it was used. We built a
    test collection of eighty topics, with relevance judgements by historians. Query expansion raised recall by
    a third over a strong ranking baseline, while precision on the first page of results was unchanged. The
    gain was largest for surnames and for pages printed in Gothic type. Historians asked to see and edit the
    expanded query, since they must report how their sources were found. Transparency thus matters as much as
    retrieval effectiveness in scholarly search.</p>
    <h2>1. Introduction</h2>
    <p>Only the abstract is part of this task. Its findings are invented.</p>
