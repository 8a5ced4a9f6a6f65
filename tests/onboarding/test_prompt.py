def test_an_agent_is_guided_through_the_deeper_memories(start_agent):
    agent = start_agent()
    listed, review = agent.request("prompts/list")["prompts"]
    assert "prompts" in agent.greeting["capabilities"]
    assert (listed["name"], listed["arguments"][0]["name"]) == ("onboard", "focus")

    answer = agent.request("prompts/get", {"name": "onboard", "arguments": {"focus": "{pricing}"}})
    [message] = answer["messages"]
    assert message["content"]["text"].startswith('Write the first memories about "{pricing}"')

    [message] = agent.request("prompts/get", {"name": review["name"]})["messages"]
    assert "Call verify with cards=true" in message["content"]["text"]

    unknown = {"jsonrpc": "2.0", "id": 99, "method": "prompts/get", "params": {"name": "other"}}
    assert "the prompts are onboard" in agent.exchange(unknown)["error"]["message"]
